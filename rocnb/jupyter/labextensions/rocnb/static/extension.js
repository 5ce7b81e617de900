// A JupyterLab extension with no build step. The wheel puts it where any JupyterLab of its environment finds it.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  // JupyterLab would open each of these as text, and fail on its encoding.
  const DOWNLOADS = [".docx", ".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".dta", ".zip"];
  let shared; // JupyterLab's own modules, by name and then by version
  const load = async (name) => (await Object.values(shared[name])[0].get())();

  // A widget dies with its kernel, and would reopen as an error. The plain form of one of ours still works.
  function withoutWidgets(app) {
    const createNew = (_, context) => {
      context.ready.then(() => {
        const { model } = context, { dirty } = model;
        for (const { outputs } of model.cells)
          for (let i = 0; i < outputs?.length; i++) {
            const output = outputs.get(i), { [WIDGET]: widget, ...data } = output.data;
            if (widget && /class="rocnb-/.test(data["text/html"])) outputs.set(i, { ...output.toJSON(), data });
          }
        model.dirty = dirty;
      });
    };
    app.docRegistry.addWidgetExtension("Notebook", { createNew });
  }

  // A double-click hands the file to the browser, and leaves no tab behind to go out of date.
  async function inTheBrowser({ docRegistry, commands, serviceManager: { contents }, started }) {
    const [{ ABCWidgetFactory, DocumentWidget }, { Widget }] = await Promise.all(["@jupyterlab/docregistry", "@lumino/widgets"].map(load));
    const offer = (name, type, hand, others = []) => {
      const types = [name, ...others];
      const viewer = new ABCWidgetFactory({ name, fileTypes: types, defaultFor: types, modelName: "base64", readOnly: true });
      viewer.createNewWidget = (context) => {
        const tab = new DocumentWidget({ context, content: new Widget() });
        context.ready.then(() => hand(context)).then(() => tab.close());
        return tab;
      };
      docRegistry.addFileType({ name, fileFormat: "base64", ...type });
      docRegistry.addWidgetFactory(viewer);
    };
    // The server sandboxes the page but lets its scripts run, which JupyterLab's viewer does not.
    const { icon } = docRegistry.getFileType("html") ?? {};
    offer("Browser tab", { pattern: "^report\\.html$", extensions: [], icon }, async ({ path }) => open(await contents.getDownloadUrl(path), "_blank", "noopener"));
    started.then(() => {
      const extensions = DOWNLOADS.filter((ending) => !docRegistry.getFileTypesForPath(`a${ending}`).length); // another extension may show it
      offer("Download", { extensions, icon: docRegistry.getFileType("text").icon }, (context) => context.download(), ["tiff"]); // which browsers cannot show
    });
  }

  const plugins = [withoutWidgets, inTheBrowser].map((activate) => ({ id: `rocnb:${activate.name}`, autoStart: true, activate }));
  (window._JUPYTERLAB ??= {}).rocnb = { init: (modules) => void (shared = modules), get: async () => () => ({ __esModule: true, default: plugins }) };
})();
