package scenes;

public class Taker implements Taking { public int take(Token token) { return token.value; } }
