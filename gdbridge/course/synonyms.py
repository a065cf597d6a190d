"""The customary names of quantities in numerical courses. A synonym may add a link, and never forbids one."""

import re

# Each quantity's names, in lower case and without underscores.
SYNONYMS = {
    "features": "x xs xmat xmatrix features inputs design designmatrix xnorm xb xbias xnormalized xscaled",
    "targets": "y ys yvec target targets labels label ytrue yactual",
    "parameters": "theta thetas th w ws weight weights beta betas params parameters coef coefs coeffs coefficients",
    "rate": "alpha lr eta learningrate learnrate lrate rate stepsize",
    "count": "numiters niters niter iters iter iterations iteration numiter numiterations niterations nit its"
    " it itr itrs epochs epoch nepochs numepochs steps nsteps numsteps maxiter maxiters maxiterations maxit"
    " itermax itmax nmax maxsteps count noofiterations numberofiterations numofiters loops n",
    "penalty": "lambda lam lamb lambd lamda lmbda lmbd lmd lbd reg regparam regularization penalty",
    "cost": "j js cost costs loss losses jval mse",
    "gradient": "grad grads gradient gradients dj",
    "tolerance": "tol tolerance eps epsilon precision threshold",
    "function": "f fun func fn function rhs odefun",
    "derivative": "df fprime fp dfdx dfun dfunc deriv derivative fder fd",
    "mean": "mu mean means avg average",
    "deviation": "sigma std stds stdev stddev sd",
    "error": "err error errors residual resid relerr abserr",
    "flag": "flag converged ok success status",
    "samples": "m nsamples numsamples nexamples numexamples samples nrows",
    "points": "points data",
    "time": "t ts time times",
    "end": "tf tend tfinal tmax tn xf xend xfinal xmax xn",
    "span": "tspan xspan span interval",
}
PATTERNS = {
    "count": re.compile(r"(n|no|num|number|max|total)(of)?(step|iter|iteration|epoch|loop)s?|[ikn]max|max[ikn]")
}

# What people put before or after a name without changing its meaning, as in initial_theta or J_history.
DECORATION = re.compile(
    r"^(?:initial|init|starting|start|final|new|current|past|all|best|train|my)"
    r"|(?:history|hist|path|list|log|vals|values|vec|arr|array|train|initial|init|start|final|new|current"
    r"|opt|hat|data|all|in|out)$"
)

# A value to start from, for a quantity that most numbers would not suit.
EXAMPLES = {"function": "@(x) x.^2 - 2", "derivative": "@(x) 2*x", "tolerance": "1e-10", "count": "10", "rate": "0.1"}

# Words that tell no printed label from another.
FILLERS = frozenset("the a an is are was of at in for to and with by after value values result final".split())  # noqa: SIM905
