"""Choosing what is compared with what: functions, arguments, outputs, printed values, steps and conventions."""
