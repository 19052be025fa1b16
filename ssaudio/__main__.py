from ssaudio.cli import main

raise SystemExit(main())
