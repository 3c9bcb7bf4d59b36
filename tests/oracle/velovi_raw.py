"""Trains scvi-tools' veloVI twice on the Ms and Mu of a velosplit fit, and compares the three."""

import json
import sys
import warnings

import anndata as ad
import numpy as np
import scvi
import torch
from scipy.stats import spearmanr


def trained(data, seed):
    scvi.settings.seed = seed
    scvi.external.VELOVI.setup_anndata(data, spliced_layer="Ms", unspliced_layer="Mu")
    model = scvi.external.VELOVI(data)
    model.train(enable_progress_bar=False)
    times = np.asarray(model.get_latent_time(n_samples=25))
    stretch = 20 / times.max(0)
    return np.asarray(model.get_velocity(n_samples=25, velo_statistic="mean")) / stretch, (times * stretch).mean(1)


def agreement(first, second):
    (a, a_time), (b, b_time) = first, second
    cosines = (a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    return np.array([np.median(cosines), spearmanr(a_time, b_time)[0]], dtype=float)


warnings.simplefilter("ignore")
torch.set_num_threads(1)
fits = [ad.read_h5ad(path) for path in sys.argv[1:]]
runs = [trained(fits[0].copy(), seed) for seed in (1, 2)]
own = [(fit.layers["velocity"], fit.layers["fit_t"].mean(1)) for fit in fits]
ours = [np.mean([agreement(fit, run) for run in runs], axis=0).tolist() for fit in own]
print(json.dumps({"between": agreement(*runs).tolist(), "ours": ours}))
