from logitlab.authoring import Number

exercise = Number(answer=12, tolerance=0, points=1)


@exercise.mistake
def largest():
    """Yours is the highest temperature. What has to come off it?"""
    return 21
