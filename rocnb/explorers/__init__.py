"""Figures with sliders, which work in JupyterLab and in a page opened from disk with no Python."""

# ruff: noqa: F401 (these are the public names)
from rocnb.explorers.abstract_checklist import abstract_checklist
from rocnb.explorers.average_reader import average_reader, two_doctors
from rocnb.explorers.beyond_the_data import beyond_the_data
from rocnb.explorers.bias import bias
from rocnb.explorers.controls import Slider, Switch
from rocnb.explorers.cut_offs import costs, cut_off, fresh_sample
from rocnb.explorers.explorer import Explorer
from rocnb.explorers.film import trade_off, two_histories, two_readers
from rocnb.explorers.fitted import hook, last_point, piled_scores
from rocnb.explorers.net_benefit import net_benefit
from rocnb.explorers.predictive_values import likelihood_ratio, thousand_people
from rocnb.explorers.ratings import overlap, ranked_pairs, ratings_to_curve, strips
from rocnb.explorers.readers_and_cases import readers_and_cases
from rocnb.explorers.reviews import by_experience, forest_plots, summary_curve
from rocnb.explorers.risks import calibration, decision_curve
from rocnb.explorers.same_auc import crossing_curves, equal_areas
from rocnb.explorers.threshold import threshold
from rocnb.explorers.uncertainty import pairing, repeated_samples
