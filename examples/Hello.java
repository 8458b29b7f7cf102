/** Greets whoever is named on the command line, or the world. */
void main(String[] names) {
    IO.println("Hello, " + (names.length == 0 ? "world" : String.join(" and ", names)) + "!");
}
