from logitlab.authoring import Written

exercise = Written(rubric=[(2, "Says why.")])
