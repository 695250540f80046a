#include <iostream>

#include "broadhead/version.h"

int main() {
  std::cout << "broadhead " << broadhead::Version() << " (" << broadhead::SimdTarget() << ")\n";
}
