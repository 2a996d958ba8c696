// The main function of every test program.
#define BOOST_TEST_MODULE seize
#include <boost/test/unit_test.hpp>
