seize_test(drawing seize_drawing)
