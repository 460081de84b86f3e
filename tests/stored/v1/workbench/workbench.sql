BEGIN TRANSACTION;
CREATE TABLE credentials (
        digest TEXT PRIMARY KEY, member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
        kind TEXT NOT NULL, expires INTEGER NOT NULL
    );
CREATE TABLE members (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE COLLATE NOCASE, password TEXT NOT
        NULL,
        organization INTEGER NOT NULL REFERENCES organizations, role TEXT NOT NULL, platform INTEGER NOT NULL
    );
INSERT INTO "members" VALUES(1,'admin','$argon2id$v=19$m=65536,t=3,p=4$Ss9/qMDq26e/q+CMb8XjWg$PU7tzn8QiNSNCwUO1UV7WSs4tErozY+BO5I1LU3lJ3I',1,'admin',1);
CREATE TABLE organizations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, review_budget INTEGER NOT NULL
        DEFAULT 0
    );
INSERT INTO "organizations" VALUES(1,'sample',0);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('cookie_key','a sample, and no secret');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('organizations',1);
INSERT INTO "sqlite_sequence" VALUES('members',1);
COMMIT;
PRAGMA user_version = 1;
