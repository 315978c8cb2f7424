import unittest

import numpy as np
from gymnasium import spaces

from gymkhana.host.spaces import Sensor


class Pictures(unittest.TestCase):
    def test_pictures_are_told_from_tables_whatever_the_order_of_their_axes(self):
        for shape, high, dtype, wanted in (
            ((210, 160, 3), 255, np.uint8, [3, 210, 160]),
            ((4, 84, 84), 255, np.uint8, [4, 84, 84]),
            ((84, 84), 255, np.uint8, [1, 84, 84]),
            ((4, 96, 96, 3), 255, np.uint8, [12, 96, 96]),
            ((4, 3, 96, 96), 255, np.uint8, [12, 96, 96]),
            ((84, 84, 4), 1, np.float32, [4, 84, 84]),
            ((6, 7, 2), 1, np.int8, None),
            ((27, 20), 1, np.float32, None),
            ((128,), 255, np.uint8, None),
        ):
            with self.subTest(shape):
                sensor = Sensor((), spaces.Box(0, high, shape, dtype))
                self.assertEqual(sensor.shape if sensor.form == "picture" else None, wanted)
                if wanted:
                    self.assertEqual(set(sensor.encode([np.full(shape, high, dtype)])), {255})
