package scenes;

public interface Taking { int take(Token token); }
