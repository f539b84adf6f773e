from _job import running

from dimscope.report.answers import read_answer
from dimscope.report.comparisons import read_comparison
from dimscope.report.summary import write_summary

with running() as job:
    answers = list(map(read_answer, job.input.records))
    comparisons = list(map(read_comparison, job.input.comparisons))
    write_summary(answers, job.params.expected, job.output(), comparisons)
