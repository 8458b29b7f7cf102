package scenes;

/** Only Sly overrides its method. */
public class Plain { public int value() { return 1; } }
