"""Prints pyarrow's version, and the bytes that it reads to scan a file for each query of the flights workload."""
import datetime
import functools
import operator
import re
import sys

import pyarrow
import pyarrow.dataset

RELATIONS = {"=": operator.eq, "<": operator.lt, ">=": operator.ge}


def condition(text):
    column, relation, constant = text.split(" ", 2)
    if constant.startswith("TIMESTAMP"):
        value = datetime.datetime.fromisoformat(constant.split("'")[1])
    else:
        value = constant.strip("'") if constant.startswith("'") else int(constant)
    return RELATIONS[relation](pyarrow.dataset.field(column), value)


def bytes_read():
    with open("/proc/self/io") as counters:
        return int(counters.readline().split()[1])


def scan_all(file, schema, workload):
    for sql in workload:
        selected, where = re.match(r"SELECT (.*) FROM \w+ WHERE (.*?)( GROUP BY.*)?;", sql).group(1, 2)
        columns = [name for name in schema.names if re.search(rf"\b{name}\b", selected)]
        wanted = functools.reduce(operator.and_, map(condition, where.split(" AND ")))
        pyarrow.dataset.dataset(file, schema=schema).to_table(columns=columns, filter=wanted)


def main(file, workload_file):
    with open(workload_file) as lines:
        workload = list(lines)
    schema = pyarrow.dataset.dataset(file).schema
    scan_all(file, schema, workload)  # The first pass also reads Python's own modules.
    before = bytes_read()
    scan_all(file, schema, workload)
    print(pyarrow.__version__, bytes_read() - before)


if __name__ == "__main__":
    main(*sys.argv[1:])
