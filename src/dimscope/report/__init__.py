"""Measurements in; the summary table and the page out.

After a failure the workflow's launcher writes both itself, so only `standalone` may use more than Snakemake brings.
"""
