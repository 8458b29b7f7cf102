package scenes;

/** Hands out a Gift, which ties the loaders of its users to its own. */
public class Giver { public static Gift give() { return null; } }

class Gift {}
