#include "shared.h"

volatile int sink;

struct Widget {
  KEEP Widget();
};

Widget::Widget() {  // Widget
  sink = inlined(4);
}

int main() {  // main
  const Widget widget;
  sink = left() + right();
}
