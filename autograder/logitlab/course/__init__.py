"""What all the assignments of a course share: its students, and inputs for checks.

The two modules are independent. people.py has the roster, which turns any id into a person.
strategies.py has the Hypothesis strategies that checks files import. Neither imports another
package of logitlab, so a check that uses them knows nothing of processes or grading.
"""
