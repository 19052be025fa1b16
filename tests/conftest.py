pytest_plugins = ["tests.pulse", "tests.shipping.dist"]
