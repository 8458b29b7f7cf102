package scenes;

public class Visitor implements Guest { public Class<?> type() { return Visitor.class; } }
