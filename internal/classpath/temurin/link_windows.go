package temurin

import "os"

// symlink makes none, since that takes a privilege. A JDK's links only repeat the licence in each module's notices.
func symlink(*os.Root, string, string) error { return nil }
