import numpy as np


def midpoint_rule(f, a, b, n):
    edges = np.linspace(a, b, n + 1)
    return (b - a) / n * f((edges[1:] + edges[:-1]) / 2).sum()


def pivot_index(column):
    return np.argmax(np.abs(column))


def z_scores(v):
    return (v - v.mean()) / v.std()


def outlier_count(v, limit):
    z = z_scores(v)
    return np.sum(np.abs(z) > limit)
