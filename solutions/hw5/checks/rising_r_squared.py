from logitlab.authoring import Choice

exercise = Choice(
    key="d",
    explanations={
        "a": "The absent substances raised R² too, and they had no effect at all.",
        "b": "R² on the training rows rose for every absent substance, while predictions got "
        "worse.",
        "c": "A small gain may be real or may be chance. The training R² alone cannot say which.",
        "d": "TSS is fixed, so a higher R² means a lower RSS, and almost any column achieves that.",
    },
    hints=["What did each absent substance do to the two curves in the plot above?"],
)
