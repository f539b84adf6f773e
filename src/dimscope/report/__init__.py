"""Measurements in; the summary table and the page out.

After a failure the workflow's launcher writes both itself, so this package may use only the standard library and Jinja.
"""
