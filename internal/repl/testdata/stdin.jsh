String name = IO.readln()
a line for the program
var number = new Scanner(System.in).nextInt()
42
name + number
System.in.read()
