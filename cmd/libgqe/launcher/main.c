// The gqe command of a wheel, which lies beside the library and holds no engine of its own.
#include "../gqe.h"

int main(void) { gqe_main(); }
