package scenes;

public class Token { public int value = 5; }
