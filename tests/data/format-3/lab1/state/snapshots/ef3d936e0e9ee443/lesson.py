# %% [markdown]
# # lab1: Lists
#
# This is the lesson that students read. Replace it with your own.

# %%
temperatures = [12, 15, 9, 21, 18]
print(temperatures)

# %% [raw]
# # BEGIN QUESTION
# name: spread

# %% [markdown]
# ### Exercise 1: `spread`
#
# Return the largest number in a list minus the smallest. The list is never empty.

# %% [raw]
# # BEGIN SOLUTION


# %%
def spread(values):
    """The largest value minus the smallest."""
    # BEGIN SOLUTION
    return max(values) - min(values)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: weekly_spread

# %% [markdown]
# ### Exercise 2: `weekly_spread`
#
# Set `weekly_spread` to the spread of `temperatures`.

# %% [raw]
# # BEGIN SOLUTION

# %%
weekly_spread = spread(temperatures)  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION
