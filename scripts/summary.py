from _job import running

from dimscope.report.answers import read_answer
from dimscope.report.summary import write_summary

with running() as job:
    write_summary(list(map(read_answer, job.input.records)), job.params.expected, job.output())
