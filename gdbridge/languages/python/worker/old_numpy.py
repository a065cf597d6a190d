"""Putting back the names that NumPy has dropped and course code still uses."""

import math

import numpy as np

vars(np).update({"mat": np.asmatrix, "float": float, "int": int, "float_": np.float64, "Inf": np.inf})
vars(np).update({"NaN": np.nan, "trapz": np.trapezoid, "asscalar": lambda array: array.item()})
vars(np).update({"round_": np.round, "product": np.prod, "cumproduct": np.cumprod, "math": math})
vars(np)["asfarray"] = lambda values: np.asarray(values, dtype=float)
np.__all__ += ["mat", "Inf", "NaN", "trapz"]
