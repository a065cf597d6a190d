"""Pairs from public repositories, each with inputs of our own. The code itself is not part of this project."""

from typing import NamedTuple

REPOSITORIES = (
    *("fncbook/FNC-matlab", "fncbook/fncbook.py", "cfgnunes/numerical-methods-matlab"),
    *("cfgnunes/numerical-methods-python", "9toon/coursera-ml", "grixxy/ml_python"),
)


class Port(NamedTuple):
    reference: str
    candidate: str
    inputs: dict[str, object]
    map: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


def _book(chapter: int, name: str, inputs: dict[str, object], other: str = "", **said: tuple[str, ...]) -> Port:
    return Port(f"FNC-matlab/{name}.m", f"fncbook.py/fncbook/chapter{chapter:02}.py:{other or name}", inputs, **said)


def _methods(topic: str, name: str, inputs: dict[str, object], other: str = "", **said: tuple[str, ...]) -> Port:
    python = f"numerical-methods-python/{topic}.py:{other or name}"
    return Port(f"numerical-methods-matlab/{topic}/{name}.m", python, inputs, **said)


def _course(week: int, name: str, inputs: dict[str, object], other: str = "", **said: tuple[str, ...]) -> Port:
    python = f"ml_python/{other}" if "/" in other else f"ml_python/ex{week}/{other or f'{name}.py:{name}'}"
    return Port(f"coursera-ml/machine-learning-ex{week}/ex{week}/{name}.m", python, inputs, **said)


_A = "[1.2 5.1 -0.7 0.4; 4.3 0.9 1.1 -2; -0.6 1.7 0.8 6.2; 2.1 -1.3 7.4 0.3]"
_DOMINANT = "[5.1 1.2 -0.7; 0.9 4.3 1.1; -0.6 1.7 6.2]"
_UPPER, _LOWER = "[2.1 1.3 -0.4; 0 1.7 0.6; 0 0 3.2]", "[2.1 0 0; 1.3 1.7 0; -0.4 0.6 3.2]"
_TALL = "[1 0.3 2.2; 1 1.4 -0.7; 1 2.1 0.9; 1 -0.8 1.6; 1 3.3 2.8]"
_B3, _B4, _B5 = "[1.3; -2.1; 0.7]", "[1.3; -2.1; 0.7; 3.4]", "[1.3; -2.1; 0.7; 3.4; 2.6]"
_F, _DF = "@(x) x.*exp(x) - 2", "@(x) (x + 1).*exp(x)"
_SMOOTH = "@(x) exp(sin(3*x))"
_IVP = {"du_dt": "@(t, u) sin((t + u).^2)", "tspan": "[0.2 1.9]", "u0": -0.9, "n": 12}
_ODE = {"f": "@(x, y) x - 2*y + 1", "a": 0.2, "b": 1.3, "n": 8, "ya": 1.1}
_TABLE = {"x": "[0.5 1 1.5 2 2.5 3 3.5]", "y": "[1.3 2.1 1.7 0.4 -0.8 0.6 2.9]"}
_ROOT = {"f": _F, "a": 0.3, "b": 1.7, "tol": 1e-6, "iter_max": 40}
_ITERATION = {"a": _DOMINANT, "b": _B3, "x0": "[0.1; 0.2; 0.3]", "tol": 1e-5, "iter_max": 30}
_GRID = {"n": 6, "xspan": "[0.3 1.9]"}
_X = "[0.3 2.2; 1.4 -0.7; 2.1 0.9; -0.8 1.6; 3.3 2.8]"
_LABELLED = {"theta": "[0.3; -0.7; 0.4]", "X": _TALL, "y": "[1; 0; 1; 0; 1]"}
_AXES = "[0.6 -0.8; 0.8 0.6]"
_SYSTEM = {"du_dt": "@(t, u) [u(2); t - sin(u(1))]", "tspan": "[0.2 1.9]", "u0": "[0.7; -0.3]", "n": 6}
_RESIDUAL = "[x(1)^2 + x(2) - 3; x(1) - exp(x(2)) + 1]"
_JACOBIAN = "[2*x(1) 1; 1 -exp(x(2))]"
_NODES = {"t": "[0.2; 0.7; 1.1; 1.9; 2.4]", "y": _B5}
_ENDS = {"ga": "@(u, du) u - 0.4", "gb": "@(u, du) u + 0.5*du - 1.3"}
_BVP = {"phi": "@(x, u, du) sin(u) - 0.3*du + x", "a": 0.2, "b": 1.3} | _ENDS
_RECTANGLE = {"g": "@(x, y) x + 0.5*y.^2", "m": 3, "xspan": "[0.2 1.3]", "n": 4, "yspan": "[-0.4 0.9]"}
_POINTS = {"X": _X, "y": _LABELLED["y"]}
_CLUSTERS = {"X": _X, "idx": "[1; 2; 2; 1; 2]", "K": 2}
_CENTRES = "[0.1 2; 2 0.2; 3 3]"
_NETWORK = {"Theta1": "[0.3 -1.7 0.9; -0.4 1.1 0.6]", "Theta2": "[0.2 3.1 -1.4; -0.9 -2.2 2.3; 0.1 0.8 0.7]", "X": _X}
_SPLIT = {"X": _TALL, "y": _B5, "Xval": "[1 0.6 1.2; 1 -1.1 0.4]", "yval": "[0.9; -0.3]"}
_RATINGS = {"Y": "[5 0 3; 1 2 0]", "R": "[1 0 1; 1 1 0]"}

PORTS = [
    _book(1, "horner", {"c": "[2.1 -3.3 0.5 7.2]", "x": 1.7}),
    _book(2, "forwardsub", {"L": _LOWER, "b": _B3}),
    _book(2, "backsub", {"U": _UPPER, "b": _B3}),
    _book(2, "lufact", {"A": _A}),
    _book(2, "plufact", {"A": _A}),
    _book(3, "lsnormal", {"A": _TALL, "b": _B5}),
    _book(3, "lsqrfact", {"A": _TALL, "b": _B5}),
    _book(3, "qrfact", {"A": _TALL}),
    _book(4, "newton", {"f": _F, "df_dx": _DF, "x1": 1.3}),
    _book(4, "secant", {"f": _F, "x1": 1.3, "x2": 0.6}),
    _book(4, "fdjac", {"f": "@(x) [x(1)*x(2); sin(x(1))]", "x0": "[0.5; 2]", "y0": "[1; sin(0.5)]"}),
    _book(5, "fdweights", {"t": "[-0.3 0.1 0.4 0.9]", "m": 2}),
    _book(5, "trapezoid", {"f": _SMOOTH, "a": 0.2, "b": 1.9, "n": 9}),
    _book(5, "intadapt", {"f": _SMOOTH, "a": 0.2, "b": 1.9, "tol": 1e-4}),
    _book(6, "eulerivp", _IVP, "euler"),
    _book(6, "ie2", _IVP),
    _book(6, "rk4", _IVP),
    _book(6, "ab4", _IVP),
    _book(6, "rk23", {"du_dt": _IVP["du_dt"], "tspan": _IVP["tspan"], "u0": -0.9, "tol": 1e-4}),
    _book(8, "arnoldi", {"A": _A, "u": _B4, "m": 3}),
    _book(8, "arngmres", {"A": _A, "b": _B4, "m": 3}, "gmres"),
    _book(9, "ccint", {"f": _SMOOTH, "n": 8}),
    _book(9, "glint", {"f": _SMOOTH, "n": 7}),
    _book(9, "intinf", {"f": "@(x) 1 ./ (1 + x.^2)", "tol": 1e-6}),
    _book(9, "intsing", {"f": "@(x) 1 ./ sqrt(x)", "tol": 1e-6}),
    _book(10, "diffmat2", _GRID),
    _book(10, "diffcheb", _GRID),
    _book(
        10,
        "bvplin",
        {"p": "@(x) -cos(x)", "q": "@(x) sin(x)", "r": "@(x) 0.3*x", "a": 0.2, "b": 1.6, "ua": 1.1, "ub": 2.7, "n": 7},
        map=("[a b]=xspan",),
    ),
    _book(10, "fem", {"c": "@(x) x.^2 + 1", "s": "@(x) 4 + x", "f": "@(x) sin(3*x)", "a": 0.2, "b": 1.3, "n": 7}),
    _book(11, "diffper", _GRID),
    _methods("differentiation", "derivative_backward_difference", _TABLE, "backward_difference"),
    _methods("differentiation", "derivative_three_point", _TABLE, "three_point"),
    _methods("differentiation", "derivative_five_point", _TABLE, "five_point"),
    _methods("integration", "composite_simpson", {"f": _SMOOTH, "a": 0.2, "b": 1.9, "n": 8}, "simpson"),
    _methods("integration", "composite_trapezoidal", {"f": _SMOOTH, "a": 0.2, "b": 1.9, "n": 8}, "trapezoidal"),
    _methods("integration", "composite2_simpson", _TABLE, "simpson_array"),
    _methods("integration", "composite2_trapezoidal", _TABLE, "trapezoidal_array"),
    _methods("interpolation", "lagrange", _TABLE | {"x_int": 1.7}),
    _methods("interpolation", "neville", _TABLE | {"x_int": 1.7}),
    _methods("linear_systems", "backward_substitution", {"u": _UPPER, "d": _B3}),
    _methods("linear_systems", "forward_substitution", {"l": _LOWER, "c": _B3}),
    _methods("linear_systems", "gauss_elimination_pp", {"a": _A, "b": _B4}),
    _methods("linear_systems_iterative", "jacobi", _ITERATION),
    _methods("linear_systems_iterative", "gauss_seidel", _ITERATION),
    _methods("ode", "euler", _ODE),
    _methods("ode", "rk4", _ODE),
    _methods("ode", "taylor2", _ODE | {"df1": "@(x, y) -2*x + 4*y - 1"}),
    _methods("polynomials", "briot_ruffini", {"root": 1.3, "a": "[2.1 -3.3 0.5 7.2]"}),
    _methods("polynomials", "newton_divided_difference", _TABLE),
    _methods("solutions", "bisection", _ROOT),
    _methods("solutions", "secant", _ROOT),
    _methods("solutions", "newton", {"f": _F, "df": _DF, "x0": 1.3, "tol": 1e-6, "iter_max": 40}),
    _course(1, "computeCost", {"X": _TALL, "y": _B5, "theta": _B3}),
    _course(1, "featureNormalize", {"X": _X}),
    _course(
        1,
        "gradientDescentMulti",
        {"X": _TALL, "y": _B5, "theta": _B3, "alpha": 0.07, "num_iters": 6},
        "gradientDescent.py",
    ),
    _course(2, "costFunction", _LABELLED, "costFunction.py:costFunctionAndGradient"),
    _course(2, "costFunctionReg", _LABELLED | {"lambda": 1.3}, "costFunction.py:costFunctionAndGradientReg"),
    _course(2, "mapFeature", {"X1": _B4, "X2": "[0.4; 0.9; -1.1; 0.2]"}),
    _course(2, "predict", {"theta": _B3, "X": _TALL}),
    _course(4, "sigmoidGradient", {"z": _X}),
    _course(5, "polyFeatures", {"X": _B4, "p": 3}),
    _course(6, "gaussianKernel", {"x1": _B3, "x2": "[0.4; 0.9; -1.1]", "sigma": 1.7}),
    _course(7, "findClosestCentroids", {"X": _X, "centroids": _CENTRES}),
    _course(7, "computeCentroids", _CLUSTERS),
    _course(7, "pca", {"X": _X}),
    _course(7, "projectData", {"X": _X, "U": _AXES, "K": 1}),
    _course(7, "recoverData", {"Z": _X, "U": _AXES, "K": 2}),
    _course(8, "estimateGaussian", {"X": _X}),
    _course(8, "multivariateGaussian", {"X": _X, "mu": "[1.1; 0.7]", "Sigma2": "[1.4; 2.3]"}),
    _course(8, "selectThreshold", {"yval": "[1; 0; 1; 0; 0]", "pval": "[0.02; 0.31; 0.27; 0.12; 0.55]"}),
    _course(8, "normalizeRatings", _RATINGS),
    _book(
        4,
        "newtonsys",
        {
            "f": f"@(x) deal({_RESIDUAL}, {_JACOBIAN})",
            "jac": f"@(x) {_JACOBIAN}",
            "x1": "[1.2; 0.6]",
            "value": f"@(x) {_RESIDUAL}",
        },
        map=("value=f",),
    ),
    _book(4, "levenberg", {"f": f"@(x) {_RESIDUAL}", "x1": "[1.2; 0.6]", "tol": 1e-9}),
    _book(5, "hatfun", {"t": _NODES["t"], "k": 2}),
    _book(5, "plinterp", _NODES),
    _book(5, "spinterp", _NODES),
    _book(6, "eulersys", _SYSTEM, "euler"),
    _book(6, "am2", _IVP),
    _book(8, "poweriter", {"A": _DOMINANT, "numiter": 6}),
    _book(8, "inviter", {"A": _DOMINANT, "s": 3.1, "numiter": 6}),
    _book(9, "polyinterp", _NODES),
    _book(9, "triginterp", {"t": "[-0.8; -0.4; 0; 0.4; 0.8]", "y": _B5}),
    _book(10, "shoot", _BVP | {"init": "[0.4; 0.1]", "tol": 1e-5}),
    _book(10, "bvp", _BVP | {"init": "[0.4; 0.5; 0.6; 0.7; 0.8; 0.9]"}, map=("[a b]=xspan",)),
    _book(
        11,
        "parabolic",
        {"phi": "@(t, x, u, ux, uxx) uxx - u", "xspan": "[0 1]", "m": 4, "tspan": "[0 0.2]"}
        | {"ga": "@(u, ux) u - 0.4", "gb": "@(u, ux) u - 1.3", "init": "@(x) 0.4 + 0.9*x.^2"},
    ),
    _book(13, "tensorgrid", {"x": "[0.2; 0.7; 1.1]", "y": "[-0.4; 0.1; 0.5; 0.9]"}, ignore=("mtx", "unvec")),
    _book(13, "poissonfd", {"f": "@(x, y) sin(x + 2*y)"} | _RECTANGLE),
    _book(13, "elliptic", {"phi": "@(x, y, u, ux, uxx, uy, uyy) uxx + uyy - u.*x"} | _RECTANGLE),
    Port(
        "FNC-matlab/elliptic.m:chebinterp",
        "fncbook.py/fncbook/chapter13.py:chebinterp",
        {"x": "[-1; -0.5; 0.5; 1]", "v": _B4, "xi": 0.3},
    ),
    _methods(
        "ode",
        "taylor4",
        _ODE | {"df1": "@(x, y) -2*x + 4*y - 1", "df2": "@(x, y) 4*x - 8*y + 2", "df3": "@(x, y) -8*x + 16*y - 4"},
    ),
    _methods("ode", "rk4_system", _ODE | {"f": "{@(x, y) y(2); @(x, y) x - sin(y(1))}", "ya": "[0.7; -0.3]"}),
    _course(1, "warmUpExercise", {}),
    _course(1, "plotData", {"x": "[0.3; 1.4; 2.1; -0.8]", "y": _B4}),
    _course(1, "computeCostMulti", {"X": _TALL, "y": _B5, "theta": _B3}, "computeCost.py"),
    _course(1, "gradientDescent", {"X": _TALL, "y": _B5, "theta": _B3, "alpha": 0.07, "num_iters": 6}),
    _course(2, "sigmoid", {"z": _X}, "costFunction.py:sigmoid"),
    _course(2, "plotData", _POINTS),
    _course(2, "plotDecisionBoundary", _LABELLED),
    _course(3, "lrCostFunction", _LABELLED | {"lambda": 1.3}, "ex2/costFunction.py:costFunctionAndGradientReg"),
    _course(3, "oneVsAll", {"X": "sin((1:10)' * [1 2])", "y": "(1:10)'", "num_labels": 10, "lambda": 1.3}),
    _course(3, "predictOneVsAll", {"all_theta": "[0.2 -1.1 0.9; 0.4 0.8 -1.3; -1.5 1.2 0.7]", "X": _X}),
    _course(3, "predict", _NETWORK),
    _course(4, "predict", _NETWORK, "ex3/predict.py:predictRight"),
    _course(4, "randInitializeWeights", {"L_in": 3, "L_out": 2}),
    _course(4, "debugInitializeWeights", {"fan_out": 2, "fan_in": 3}, "checkNNGradients.py:debugInitializeWeights"),
    _course(
        4,
        "computeNumericalGradient",
        {"J": "@(t) sum(sin(t).^2)", "theta": _B3, "pair": "@(t) [sum(sin(t).^2), 0]"},
        map=("pair=J",),
    ),
    _course(
        4,
        "nnCostFunction",
        {"nn_params": "cos(1:15)'", "input_layer_size": 2, "hidden_layer_size": 2, "num_labels": 3}
        | {"X": _X, "y": "[1; 3; 2; 1; 2]", "lambda": 1.3},
    ),
    _course(4, "checkNNGradients", {"lambda": 1.3}),
    _course(5, "featureNormalize", {"X": _X}, "ex1/featureNormalize.py:featureNormalize"),
    _course(
        5,
        "linearRegCostFunction",
        {"X": _TALL, "y": _B5, "theta": _B3, "lambda": 1.3},
        "costFunctionLinear.py:linearCostFunctionAndGradientReg",
    ),
    _course(5, "trainLinearReg", {"X": _TALL, "y": _B5, "lambda": 1.3}),
    _course(5, "learningCurve", _SPLIT | {"lambda": 1.3}),
    _course(5, "validationCurve", _SPLIT),
    _course(5, "plotFit", {"min_x": 0.3, "max_x": 1.72, "mu": "[1.1 0.7]", "sigma": "[1.4 2.3]", "theta": _B3, "p": 2}),
    _course(6, "emailFeatures", {"word_indices": "[3; 17; 4; 17]", "vocab_len": 1899}),
    _course(6, "plotData", _POINTS),
    _course(6, "getVocabList", {}, "processEmail.py:getVocabList"),
    _course(6, "processEmail", {"email_contents": '"Please send 20 books today"'}),
    _course(6, "dataset3Params", _POINTS | {"Xval": "[0.5 2; 1.2 -0.4]", "yval": "[1; 0]"}),
    _course(7, "kMeansInitCentroids", {"X": _X, "K": 3}),
    _course(7, "runkMeans", {"X": _X, "initial_centroids": _CENTRES, "max_iters": 3, "plot_progress": "false"}),
    _course(7, "plotDataPoints", _CLUSTERS, "plotProgresskMeans.py:plotDataPoints"),
    _course(7, "plotProgresskMeans", _CLUSTERS | {"centroids": "[0.1 2; 2 0.2]", "previous": _AXES, "i": 2}),
    _course(
        8,
        "cofiCostFunc",
        _RATINGS | {"params": "cos(1:10)'", "num_users": 3, "num_movies": 2, "num_features": 2, "lambda": 1.3},
    ),
    _course(8, "checkCostFunction", {"lambda": 1.3}),
    _course(8, "visualizeFit", {"X": _X, "mu": "[14.1; 15.7]", "sigma2": "[1.4; 2.3]"}),
]
