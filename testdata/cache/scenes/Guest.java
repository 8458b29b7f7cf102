package scenes;

public interface Guest { Class<?> type(); }
