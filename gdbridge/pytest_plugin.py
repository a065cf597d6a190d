"""The pytest plug-in's entry point. Every pytest run loads it, so it imports the rest only when enabled."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    purpose = "Collect course notes and exercise files as gdbridge tests."
    parser.getgroup("gdbridge").addoption("--gdbridge", action="store_true", help=purpose)
    parser.addini("gdbridge", purpose, type="bool", default=False)
    parser.addini("gdbridge_timeout", "Seconds for one side's run of a file's cases.", default="")
    parser.addini("gdbridge_accept", "Causes that may explain a difference without failing it.", type="args")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("gdbridge") or config.getini("gdbridge"):
        from gdbridge.pytest_items import Collector

        config.addinivalue_line("markers", "gdbridge: a case of an exercise, or an example in course notes")
        config.pluginmanager.register(Collector(config), "gdbridge-collector")
