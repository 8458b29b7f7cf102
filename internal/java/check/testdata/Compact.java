import module java.sql;

int count;

void main() {
    var list = new ArrayList<Connection>(); // TYPE ArrayList<Connection>
    IO.println(list.size() + count);
    Date date; // ERROR reference to Date is ambiguous
    new Compact(); // ERROR cannot find symbol
    sun.nio.ch.Net net; // ERROR package sun.nio.ch is not visible
}
