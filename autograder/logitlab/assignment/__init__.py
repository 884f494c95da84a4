"""An assignment as the engine keeps it: its folder, its bank, its editions and its digests.

Start with `paths`, which finds an assignment's folder, and `bank`, which decodes and encodes its
questions and cases. Three kinds of version answer three questions. An edition (`editions`) says
whether a handout asked the same question. `digests.sources_digests` says whether a bank's cases are
current, and `digests.result_digest` whether a result is.

It only reads files, and runs neither checks nor a student's code. Of the engine, it imports only
`support` and `kit`.
"""
