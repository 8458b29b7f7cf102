# One string, empty at first.
+Hello, world
print
-5
+"QuipScript" 🎉🐛
-1
print
