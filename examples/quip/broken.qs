# The interpreter prints a line before it fails. The compiler prints nothing.
+So far, so good
print
oops
