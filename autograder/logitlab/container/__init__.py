"""Grade in a Docker or Podman container, on a machine that cannot confine student code itself.

Start with `choosing`, which decides whether one is needed. `engines` finds Docker or Podman,
`image` builds the image, and `grader` talks to the `worker` that runs inside.

Only `messages` pass between the two, over the worker's standard streams. The container has no
network and no mount. So no path needs mapping, and Landlock never meets a shared folder, where it
fails. A worker ends when its input does, which also covers a `grade` that is killed.

It may import `hosts` and the layers below that, and knows nothing of a class's folder.
"""
