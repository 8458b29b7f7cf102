class Base {
    static void becomesStatic() {}
    void wasStatic() {}
}
