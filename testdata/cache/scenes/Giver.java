package scenes;

/** Hands out a Token, which ties the loaders of its users to its own. */
public class Giver { public static Token give() { return null; } }
