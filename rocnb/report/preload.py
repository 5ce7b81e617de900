"""What a report's kernel loads while the command is still reading the data."""

import gc
from importlib import import_module

# Libraries stay for as long as the kernel does, so searching them for garbage is wasted time.
gc.disable()
try:
    for module in ("rocnb.report.document", "matplotlib.pyplot"):
        import_module(module)
finally:
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
