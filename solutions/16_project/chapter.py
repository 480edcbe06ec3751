# %% [markdown] id="title" opens_part="Your own work" blurb="What would you like to find out?"
# # 16. The project
#
# Choose a question that you care about, and answer it with a network. Plan on 15 to 20 hours. Read
# [the worked report](worked_report.ipynb) first: it shows the length and the kind of evidence that we mean.
#
# **The data.** Use a table of at least 300 rows, or at least 100 images in each of two or more classes.
# Collect it yourself, or take a public set that this course has not used. Use no data about people without
# their consent. [Chapter 14](14_pytorch.ipynb) shows how to load both kinds.
#
# **The notebook.** Each of the seven sections has a place for your account, and most have one for code. Add
# more cells wherever you need them, and copy in any function from the chapters. Keep the text under 1,500
# words. The whole must run from top to bottom on a CPU within ten minutes.
#
# **Hand in** one zip: this notebook, saved with its outputs, and beside it your data and saved weights, up to
# 5,000 files and 100 MB. It will be run again with no network, so open files by a path such as `data.csv` or
# `images/cats`, and download nothing. Besides NumPy, Matplotlib and PyTorch, ask before you use a library.
# The marker sees text and ordinary figures, but nothing interactive and no SVG.
#
# **The marks.** A person marks each section, by the words at its end, and the seven add up to 100. A section
# that is missing earns nothing. No marks go to accuracy itself: a network that loses to a baseline, with a
# sound account of why, can earn all 100.

# %% id="setup"
import matplotlib.pyplot as plt
import numpy as np

import course_lib

course_lib.use_language("en")

# %% [markdown] id="project_question_task"
# ## 1. Question and data
#
# State the question, and how you will score an answer. Say where the data come from, and on what terms
# you may use them. Look at them, and show some.

# %% answer="project_question_code"
### BEGIN SOLUTION
### END SOLUTION

# %% [markdown] id="project_question_text" tags=["yours"]
# *Double-click here, and write your account.*

# %% [markdown] task="project_question" points=15
# > **Question and data: 15 marks.**
# >
# > - Full marks: a clear question, a score that suits it, and the data's source, terms and flaws.
# > - Half marks: the data is described, but not examined.

# %% [markdown] id="project_splits_task"
# ## 2. Honest splits
#
# Split the data into training, validation and test sets **before** anything else is fitted. Keep related
# samples, such as photographs of one object, on the same side.

# %% answer="project_splits_code"
### BEGIN SOLUTION
### END SOLUTION

# %% [markdown] id="project_splits_text" tags=["yours"]
# *Double-click here, and write your account.*

# %% [markdown] task="project_splits" points=15
# > **Honest splits: 15 marks.**
# >
# > - Full marks: nothing is learned or chosen from the test set, scaling included.
# > - Half marks: the splits exist, with a small leak.

# %% [markdown] id="project_baselines_task"
# ## 3. Baselines
#
# Score two baselines on the validation set: always naming the commonest class, and a linear model or
# nearest neighbours.

# %% answer="project_baselines_code"
### BEGIN SOLUTION
### END SOLUTION

# %% [markdown] id="project_baselines_text" tags=["yours"]
# *Double-click here, and write your account.*

# %% [markdown] task="project_baselines" points=10
# > **Baselines: 10 marks.**
# >
# > - Full marks: both, on the same splits as the network.
# > - Half marks: only one.

# %% [markdown] id="project_model_task"
# ## 4. Model and training
#
# Build a network, and say why it has this design. Show that it can overfit one batch. Then train it, plot
# both losses, and say what they show.

# %% answer="project_model_code"
### BEGIN SOLUTION
### END SOLUTION

# %% [markdown] id="project_model_text" tags=["yours"]
# *Double-click here, and write your account.*

# %% [markdown] task="project_model" points=20
# > **Model and training: 20 marks.**
# >
# > - Full marks: a correct loop, a reason for the design, one batch overfitted, and curves that are read correctly.
# > - Half marks: it trains, with no evidence that it is right.

# %% [markdown] id="project_experiment_task"
# ## 5. Experiment
#
# Write down what you expect. Then change one thing, and run each version with at least three seeds.
# Compare them on the validation set.

# %% answer="project_experiment_code"
### BEGIN SOLUTION
### END SOLUTION

# %% [markdown] id="project_experiment_text" tags=["yours"]
# *Double-click here, and write your account.*

# %% [markdown] task="project_experiment" points=15
# > **Experiment: 15 marks.**
# >
# > - Full marks: a prediction, one change, three seeds, and a conclusion that the spread supports.
# > - Half marks: one seed, or several changes at once.

# %% [markdown] id="project_result_task"
# ## 6. Result and errors
#
# Use the test set once. Give the score with its standard error, and study the samples that go wrong.

# %% answer="project_result_code"
### BEGIN SOLUTION
### END SOLUTION

# %% [markdown] id="project_result_text" tags=["yours"]
# *Double-click here, and write your account.*

# %% [markdown] task="project_result" points=15
# > **Result and errors: 15 marks.**
# >
# > - Full marks: one test score with its standard error, a confusion matrix, and what the errors share.
# > - Half marks: a bare score.

# %% [markdown] id="project_report_task"
# ## 7. Report
#
# Answer your question in a few sentences, and name any code or help that you took from elsewhere. Last of
# all, restart the notebook, run it from the top, and check each number in your text against its output.

# %% [markdown] id="project_report_text" tags=["yours"]
# *Double-click here, and write your account.*

# %% [markdown] task="project_report" points=10
# > **Report: 10 marks.**
# >
# > - Full marks: it runs again as handed in, and its claims match its outputs.
# > - Half marks: it runs after small repairs.
