"""The course's right answers, in 80-digit decimal arithmetic and by other formulas than its code uses.

Each function returns what its exercise's code does, or None where the input is too large to be worth the wait.
"""

import decimal
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

WORK_LIMIT = 500_000  # about a second
CONTEXT = decimal.Context(prec=80, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])


def exact(values: Any) -> Any:
    """Return floats as Decimals of exactly the same value, and set this thread's decimal precision to 80 digits."""
    decimal.setcontext(CONTEXT)
    return np.frompyfunc(Decimal, 1, 1)(np.asarray(values, float).astype(object))


def descend(theta: Any, alpha: float, count: int, cost_and_gradient: Callable[[Any], tuple[Any, Any]]) -> Any:
    """Take `count` steps of gradient descent, and return the final theta with the paths of theta and the cost."""
    thetas, costs = [exact(theta)], []
    for _ in range(count + 1):
        cost, gradient = cost_and_gradient(thetas[-1])
        costs.append(cost)
        thetas.append(thetas[-1] - Decimal(alpha) * gradient)
    theta_path, J_path = np.array(thetas[:-1], float), np.array(costs, float)
    return {"theta": theta_path[-1], "J_history": J_path[1:], "theta_path": theta_path, "J_path": J_path}


def quadratic(X: Any, y: Any) -> Callable[[Any], tuple[Any, Any]]:
    """Return a function of theta that gives the least-squares cost and its gradient.

    It works from X'X, X'y and y'y, so that the time for a step does not grow with the number of points.
    """
    X, y = exact(X), exact(y)
    gram, moment, square = X.T @ X / len(y), X.T @ y / len(y), y @ y / len(y)
    return lambda theta: ((theta @ gram @ theta + square) / 2 - moment @ theta, gram @ theta - moment)


def logistic(X: Any, y: Any) -> Callable[[Any], tuple[Any, Any]]:
    """Return a function of theta that gives the logistic cost and its gradient."""
    X, y = exact(X), exact(y)

    def cost_and_gradient(theta: Any) -> tuple[Any, Any]:
        with decimal.localcontext(prec=34):  # exp and ln are slow, and nothing cancels here
            z = X @ theta
            odds = np.array([value.exp() for value in z])
            return (np.prod(1 + odds).ln() - y @ z) / len(y), X.T @ (odds / (1 + odds) - y) / len(y)

    return cost_and_gradient


def gradient_descent(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> Any:
    if (X.size + 2 * num_iters * len(theta)) * len(theta) + 20 * num_iters > WORK_LIMIT:
        return None
    return descend(theta, alpha, num_iters, quadratic(X, y))


def compute_cost(X: Any, y: Any, theta: Any) -> Any:
    if X.size * len(theta) > WORK_LIMIT:
        return None
    return {"J": quadratic(X, y)(exact(theta))[0]}


def normal_eqn(X: Any, y: Any) -> Any:
    if X.size * X.shape[1] > WORK_LIMIT:
        return None
    system = exact(X).T @ exact(np.column_stack([X, y]))
    for j in range(len(system)):  # Gauss-Jordan; X'X is positive definite, so it needs no pivoting
        row = system[j] / system[j, j]
        system -= np.outer(system[:, j], row)
        system[j] = row
    return {"theta": system[:, -1], "J": quadratic(X, y)(system[:, -1])[0]}


def feature_normalize(X: Any) -> Any:
    if 3 * X.size > WORK_LIMIT:
        return None
    X, m = exact(X), len(X)
    mu = X.sum(axis=0) / m
    sigma = np.array([(spread / (m - 1)).sqrt() for spread in (X * X).sum(axis=0) - m * mu * mu])
    return {"X_norm": (X - mu) / sigma, "mu": mu, "sigma": sigma}


def cost_function(theta: Any, X: Any, y: Any) -> Any:
    return cost_function_reg(theta, X, y, 0.0)


def cost_function_reg(theta: Any, X: Any, y: Any, lambda_: float) -> Any:
    if X.size + 20 * len(y) > WORK_LIMIT:
        return None
    theta, weight = exact(theta), Decimal(lambda_) / len(y)
    J, grad = logistic(X, y)(theta)
    grad[1:] += weight * theta[1:]
    return {"J": J + weight * sum(theta[1:] ** 2) / 2, "grad": grad}


def logistic_descent(X: Any, y: Any, theta: Any, alpha: float, num_iters: int) -> Any:
    if (X.size + 20 * len(y) + 50) * num_iters > WORK_LIMIT:
        return None
    return descend(theta, alpha, num_iters, logistic(X, y))


def with_ones(points: Any) -> tuple[Any, Any]:
    """Return X, with a leading column of ones, and y for a table of (x, y) points."""
    return np.column_stack([np.ones(len(points)), points[:, 0]]), points[:, 1]


def line_cost(theta_0: float, theta_1: float, points: Any) -> Any:
    return compute_cost(*with_ones(points), [theta_0, theta_1])


def line_step(theta_0: float, theta_1: float, points: Any, alpha: float) -> Any:
    found = line_descent(points, theta_0, theta_1, alpha, 1)
    return found and {"theta_0": found["theta_0"], "theta_1": found["theta_1"]}


def line_descent(points: Any, theta_0: float, theta_1: float, alpha: float, num_iters: int) -> Any:
    if not (found := gradient_descent(*with_ones(points), [theta_0, theta_1], alpha, num_iters)):
        return None
    first, second = found["theta_path"].T
    paths = {"theta_0_path": first, "theta_1_path": second, "J_path": found["J_path"]}
    return {"theta_0": first[-1], "theta_1": second[-1], **paths}


# A formula can only be evaluated in double precision; the arithmetic around it is exact.
def newton(f: Any, df: Any, x: float, tol: float, max_iters: int) -> Any:
    path = [x]
    while len(path) <= max_iters and not abs(f(path[-1])) <= tol:
        here, slope = exact(path[-1]), exact(df(path[-1]))
        path.append(float((here * slope - exact(f(path[-1]))) / slope))
    return {"x": path[-1], "x_path": path}


def rk4(f: Any, t: float, y: Any, h: float, num_steps: int) -> Any:
    if 200 * num_steps > WORK_LIMIT:
        return None
    half, step, path = Decimal("0.5"), Decimal(h), [exact(y)]
    for k in range(num_steps):
        slope = total = 0 * path[-1]
        for node, weight in ((0, 1), (half, 2), (half, 2), (1, 1)):  # the Butcher tableau
            slope = exact(f(float(Decimal(t) + (k + node) * step), (path[-1] + node * step * slope).astype(float)))
            total = total + weight * slope
        path.append(path[-1] + step * total / 6)
    y_path = np.array(path, float)
    return {"y": y_path[-1], "y_path": y_path}
