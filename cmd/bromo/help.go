package main

const usage = `Usage: bromo [run] [options] <program> [arguments]
       bromo compile [javac's options] <source files>
       bromo repl [options] [scripts]
       bromo disasm [javap's options] <class files, jars or class names>
       bromo build -o <file> [--target linux/arm64] [options] <program>
       bromo bind [-o <file.go>] [-cp <path>] <classes>
       bromo pack -o <file> [options]
       bromo compare [--routes <list>] [--json] [options] <program> [arguments]
       bromo explain [-o <page>] [--method <name>] [--stage <stage>] [options] <program>
       bromo tombstone [-o <file.svg>] <notation file>
       bromo quip [--compile | --optimise | --to class|js] <file.qs>
       bromo jdk list | install | home <folder>
       bromo cache list | warm | explain | clear
       bromo completion bash | zsh | fish
       bromo help <command>

The program is one of:
  Main, com.example.Main      a class on the class path
  Main.java                   a source file
  -jar app.jar                the main class of a jar
  -m module[/class]           the main class of a module
`

const help = usage + `
Finding classes
  -cp, --class-path <path>    folders and jars, separated by ':'; 'lib/*' is every jar in lib
  -p, --module-path <path>    folders of modules
  --add-modules, --add-exports, --add-opens, --add-reads, --patch-module,
  --limit-modules, --upgrade-module-path, --enable-native-access
                              as for java
  -Xbootclasspath/a:<path>    more classes for the boot loader

Running
  -D<name>=<value>            set a system property
  -ea, -da[:<class>|:<package>...]
                              turn assertions on or off; -esa and -dsa for the JDK's own
  --enable-preview            allow preview features
  --source <release>          run a source file of any name, at that language level
  @<file>                     read options from a file
  --cache=all|jdk|off         start from saved code: the program's too, only the JDK's, or none (also -Xshare:off)
  --offline                   never download a JDK

Memory and processors
  -Xmx<size>, -Xms<size>      largest and first size of the heap, such as 512m or 2g
  -Xmn<size>, -Xss<size>      size of the nursery, and of each thread's stack
  -XX:MaxDirectMemorySize=<size>, -XX:MaxMetaspaceSize=<size>,
  -XX:MaxRAMPercentage=<n>, -XX:ActiveProcessorCount=<n>

Compiling and verifying
  -Xint, -Xcomp               only interpret; compile each method before its first call
  -Xbatch                     wait for each compilation, so that runs repeat
  -XX:TieredStopAtLevel=<n>   0 is the interpreter, 1 baseline code, 2 with counters, 3 with profiles,
                              4 optimised code
  -XX:Tier3InvocationThreshold=<n> and the like, -XX:ReservedCodeCacheSize=<size>
                              when to compile, and how much; -XX:+PrintFlagsFinal lists them
  -XX:CompileCommand=exclude,<class>::<method>
                              leave methods to the interpreter; * matches anything
  -Xverify:none|all           verify no class; verify the JDK's classes too

Seeing what happens
  -XX:+PrintCompilation       print each method as it is compiled
  -XX:+PrintInlining          print why each call was inlined or not
  -Xlog:class+load            print each class as it is loaded (also -verbose:class)
  -Xlog:class+unload          print each class as it is unloaded; -Xnoclassgc keeps them all
  -Xlog:gc                    print each collection (also -verbose:gc)
  --stress=gc,stack,deopt,verify
                              collect, move stacks, deoptimise and check invariants very often
  --dry-run                   load the main class, but do not run it
  --list-modules, --describe-module <module>
  --version, --show-version, --help

HotSpot's tuning flags, such as -XX:+UseG1GC, are accepted and have no effect.

Environment
  BROMO_JDK                   the JDK 25 whose class library to run; otherwise the first in
                              JAVA_HOME, PATH or the usual folders, or else one is downloaded
  BROMO_JDK_MIRROR            a mirror of Adoptium's API to download it from
  BROMO_CACHE                 the cache's folder, in place of ~/.cache/bromo
  BROMO_LEARN=wait|off        fill the cache before exiting, or not at all, rather than in the background
  CLASSPATH                   the class path when there is no -cp
  JDK_JAVA_OPTIONS, JAVA_TOOL_OPTIONS
                              options to put before those on the command line
`
