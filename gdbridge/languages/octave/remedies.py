"""What to tell a user about an error of Octave's that comes from Octave's limits or ours, and not from their code."""

import re

# Names that Octave does not explain by itself, by what provides them.
_PROVIDERS = {
    "MATLAB": """MException addCause array2table categorical datetime decomposition deval dictionary duration
        fillmissing functiontests histcounts ode113 ode78 ode89 pagemtimes readtable rmmissing table timetable""",
    "a MATLAB toolbox": """classify crossval feedforwardnet fitcecoc fitcensemble fitcknn fitcnb fitcsvm fitctree
        fitensemble fitglm fitlm fitnlm fitrtree ga imageDatastore imageInputLayer lasso optimoptions patternnet ridge
        robustfit sim trainNetwork trainingOptions wavedec wavedec2 dwt dwt2 cwt arima fit fittype gpuArray parpool""",
    "the CVX package for MATLAB": "cvx_begin",
}
_PROVIDER_OF = {name: provider for provider, names in _PROVIDERS.items() for name in names.split()}
_DATA_SETS = {"carbig", "carsmall", "census", "clown", "fisheriris", "hald", "handel", "mandrill", "ovariancancer"}
_LIMIT = "This is a limit of Octave, and need not be a mistake in the code"


def remedy(message: str) -> str:
    """Return the sentences to put after one of Octave's error messages, each after a space, or an empty text."""
    message = " ".join(message.split())
    if re.search(r"gdbridge_graphic|'object'|<object>|defined for object", message):
        return " gdbridge draws nothing, so if the value is read from a figure, it can only be drawn."
    if package := re.search(r"package (\S+) is not installed", message):
        return f" {_LIMIT}. {_installing(package[1])}"
    if (data := re.match(r"load: unable to find file (\w+)", message)) and data[1] in _DATA_SETS:
        return f" {data[1]} is a data set that comes with MATLAB. Save it there as {data[1]}.mat, beside the file."
    if not (undefined := re.match(r"'([\w.]+)' undefined", message)):
        return ""
    name = undefined[1]
    variable = f"If {name} is meant as a variable, set it first."
    if package := re.search(r"(\S+) package from Octave Forge(.*)", message):
        loading = f"Put `pkg load {package[1]}` before the call."
        steps = loading if "not loaded" in package[2] else f"{_installing(package[1])} {loading}"
        return f" {_LIMIT}. {steps} {variable}"
    if name in _PROVIDER_OF or re.search("not (yet |currently )?(implemented|part of)", message):
        provider = _PROVIDER_OF.get(name, "MATLAB")
        return f" {name} is part of {provider}, and gdbridge runs .m files in Octave. {_LIMIT}. {variable}"
    return f" If it is a function, put {name}.m beside the file; if a variable, set it first."


def _installing(package: str) -> str:
    return f"Install the package with `pkg install -forge {package}` in Octave."
