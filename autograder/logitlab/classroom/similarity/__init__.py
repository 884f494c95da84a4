"""Find work that is more alike than the task explains. That gives a lead, and never a penalty.

Read in this order: runs.py cuts answers into runs of tokens, rarity.py weighs the runs, pairs.py
scores two answers, candidates.py picks the pairs to score, and leads.py joins them into leads.
Only comparing.py knows about standings. Nothing here writes a file or runs a student's code.

One rule scores every pair. What is usual in a class is judged without the two answers that are
compared, so a copy cannot make itself usual.
"""
