"""Right Octave solutions in the styles that people write. Each must match, with its steps recorded."""

import pytest

import gdbridge
from support import DESCENT_M, DESCENT_PY, edited

HEAD = "function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)\n"
STEP = "theta = theta - alpha * X' * (X*theta - y) / length(y)"
COST = "sum((X*theta - y).^2) / (2*length(y))"
SOLUTIONS = {
    "one line": f"{HEAD}for k=1:num_iters, {STEP}; J_history(k)={COST}; end\nend",
    "one line without commas": f"{HEAD}for (k = 1:num_iters) {STEP}; J_history(k)={COST}; endfor\nendfunction",
    "do until": (
        f"{HEAD}k = 0; J_history = [];\ndo\n ++k; {STEP};\n J_history = [J_history; {COST}];\nuntil k >= num_iters\n"
    ),
    "while with break and continue": (
        f"{HEAD}k = 0;\nwhile true\n if k == num_iters, break; end\n k += 1; {STEP};\n"
        f" J_history(k, 1) = {COST};\n if k > 0 continue; end\n theta = 0;\nend\nend"
    ),
    "return from inside the loop": (
        f"{HEAD}for k = 1:1e6\n {STEP};\n J_history(k) = {COST};\n if k == num_iters\n return\n end\nend\nend"
    ),
    "comments and strings that look like code": (
        f"% for end while\n%{{\nfor k = 1:3\n%}}\n{HEAD} s = 'it''s the end; for'; t = \"a \\\" end % \"; # end\n"
        f"v = [1 2 3]'; w = [v' v(end)']; c = {{'end', v'}}; r.end = 1; format long\n"
        f"for k = ... the count\n 1:num_iters % end\n {STEP};\n J_history(k) = ...\n {COST};\nend % for\nend"
    ),
    "inner loops and a subfunction without end": (
        f"{HEAD}for iter = 1:num_iters\n temp = zeros(size(theta));\n for j = 1:numel(theta)\n s = 0;\n"
        " for i = 1:length(y)\n s = s + (X(i,:) * theta - y(i)) * X(i,j);\n end\n"
        " temp(j) = theta(j) - alpha * s / length(y);\n end\n theta = temp;\n"
        " J_history(iter) = cost(X, y, theta);\nend\n"
        f"\nfunction J = cost(X, y, theta)\nJ = {COST};\n"
    ),
    "switch, try and a warm-up loop": (
        f"{HEAD}for i = 1:num_iters, J_history(i) = 0; end\nfor k = 1:num_iters\n switch mod(k, 2)\n case {{0, 1}}\n"
        f" try\n {STEP};\n catch err\n disp(err);\n end_try_catch\n otherwise\n end\n J_history(k) = {COST};\nend\nend"
    ),
    "printing, plots and clear": (
        f"{HEAD}clc; close all; figure; hold on\nfor k = 1:num_iters\n {STEP}\n fprintf('%d\\n', k); clear tmp\n"
        f" h = plot(X(:,2), y); set(h, 'color', 'r'); title('fit'); pause; J_history(k) = {COST};\nend\nend"
    ),
    "a row theta": (
        f"{HEAD}for k = 1:num_iters\n theta = theta - alpha * (X*theta' - y)' * X / length(y);\n"
        " J_history(k) = meansq(X*theta' - y) / 2;\nend\nend"
    ),
    "a struct of results and a global step size": (
        "function out = descent(X, y, theta, n)\nglobal alpha\n"
        f"for k = 1:n\n {STEP}; J(k) = {COST};\nend\nout.theta = theta; out.J = J;\nend"
    ),
    "a MATLAB arguments block": DESCENT_M.replace("  m =", "  arguments\n X (:,:) double\n y\n end\n  m ="),
    "a file of functions marked 1": f"1;\nfunction r = unused(a)\n r = a;\nend\n{DESCENT_M}",
}


@pytest.mark.parametrize("style", SOLUTIONS)
def test_a_right_solution_matches_with_steps(write, style):
    report = gdbridge.check(
        write("gradientDescent.m", SOLUTIONS[style]), generate=4, accept=["row-vectors"] * (style == "a row theta")
    )
    assert report.verdict == "match", report.results[0].message
    assert report.results[0].steps["theta"].candidate.rows[1] == pytest.approx([0.8 / 3, 1.1 / 3])
    assert report.results[0].steps["J"].candidate.rows[-1] == pytest.approx(1.4741, abs=5e-5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "gbk", "cp1251", "shift_jis"])
def test_any_encoding_line_end_and_folder_name(write, encoding):
    comment = {"gbk": "梯度下降", "cp1251": "спуск", "shift_jis": "勾配降下法"}.get(encoding, "méthode itérative")
    text = f"% {comment}\n{DESCENT_M}".replace("\n", "\r\n")
    path = write('José\'s "week" 1; $HOME/my file (2).m', text.encode(encoding))
    assert gdbridge.check(path, case="three-points").verdict == "match"


def test_each_side_uses_its_own_helper(write):
    caller = edited(DESCENT_M, "norm(X * theta - y)^2 / (2 * m)", "computeCost(X, y, theta)")
    write("a/computeCost.m", f"function J = computeCost(X, y, theta)\nJ = {COST};\nend")
    write("b/computeCost.m", f"function J = anotherName(X, y, theta)\nJ = 2 * {COST};\nend")
    report = gdbridge.compare(write("a/gradientDescent.m", caller), write("b/gradientDescent.m", caller), generate=2)
    assert report.results[0].first_difference.candidate == pytest.approx(2 * 2.523148148148148)


def test_steps_are_not_shown_if_recording_them_changes_the_result(write):
    nosy = edited(DESCENT_M, "  end\n", "  end\n  theta = theta + 0 * 1e-20 + 1e-3 * exist('gdbridge_n');\n")
    result = gdbridge.compare(write("a.m", nosy), write("b.py", DESCENT_PY), case="three-points").results[0]
    assert (result.verdict, dict(result.steps)) == ("match", {})
    assert "does not end exactly the same" in " ".join(result.notes)
