from _job import running

with running() as job:
    # The tables share their columns, so their lines can be joined with no parsing.
    tables = [path.read_text(encoding="utf-8").splitlines(keepends=True) for path in job.inputs]
    header = tables[0][0] if tables else "\t".join(job.params.columns) + "\n"
    job.output().write_text(header + "".join(line for table in tables for line in table[1:]), encoding="utf-8")
