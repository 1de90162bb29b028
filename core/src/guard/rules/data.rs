//! Data that lives outside the project's files: databases, buckets, registries and forges.

use super::{Decision, Table};

pub const DATABASES: Table = Table {
    decision: Decision::Ask,
    harm: "it drops or resets a database, which no snapshot holds",
    safer: "Write a forward migration, or use a throwaway database.",
    rules: &[
        ("dropdb pg_dropcluster pg_resetwal", ""),
        ("mysqladmin mariadb-admin", "drop"),
        ("pg_restore", "--clean|-c -d|--dbname"),
        ("mongorestore", "--drop"),
        ("prisma", "migrate reset"),
        ("prisma", "db push --force-reset|--accept-data-loss"),
        ("drizzle-kit", "push* --force"),
        (
            "rails rake",
            "** db:drop*|db:reset*|db:purge*|db:schema:load|db:migrate:reset|db:truncate_all|db:seed:replant",
        ),
        ("manage.py django-admin", "flush|reset_db|reset_schema"),
        ("manage.py django-admin", "migrate * zero"),
        ("alembic", "downgrade base !--sql"),
        ("flask", "db downgrade base"),
        ("artisan", "migrate:fresh|migrate:reset|migrate:refresh|db:wipe"),
        ("console", "doctrine:database:drop|doctrine:schema:drop|d:d:d"),
        ("console", "doctrine:fixtures:load !--append"),
        ("mix", "ecto.drop|ecto.reset"),
        ("sequelize sequelize-cli", "db:drop|db:migrate:undo:all"),
        (
            "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm",
            "schema:drop|schema:fresh|migration:fresh",
        ),
        ("knex", "migrate:rollback --all"),
        ("dotnet", "ef database drop"),
        ("dotnet", "ef database update 0"),
        ("flyway liquibase dbmate", "clean|dropall|drop-all|drop"),
        ("mvn mvnw gradle gradlew", "** flyway:clean|flywayclean|liquibase:dropall"),
        ("diesel sqlx", "database|db drop|reset"),
        ("cargo", "sqlx database|db drop|reset"),
        ("migrate goose", "** drop|reset"),
        ("atlas", "schema clean"),
        ("supabase wp", "db reset|drop|clean"),
        ("supabase", "stop --no-backup"),
        ("heroku", "pg:reset|pg:backups:restore|pg:backups:delete"),
        (
            "turso pscale neon neonctl",
            "db|database|databases|branch|branches|projects destroy|delete",
        ),
        ("firebase", "firestore:delete|firestore:databases:delete|database:remove"),
        ("kafka-topics kafka-topics.sh", "--delete"),
        ("rabbitmqctl", "reset|force_reset|purge_queue|delete_queue|delete_vhost"),
        ("etcdctl", "del --prefix|--from-key"),
        ("influx", "bucket delete"),
        ("influx", "delete"),
        ("consul", "kv delete -recurse"),
        ("cbt", "deletetable|deleteallrows|deleteinstance"),
        ("drush", "sql-drop|sql:drop|site-install|site:install"),
        ("wp", "site empty"),
        ("dotnet-ef", "database drop"),
        (
            "npm pnpm yarn bun make just task",
            "** db:reset|db:drop|db:wipe|db-reset|db-drop|reset-db|drop-db",
        ),
    ],
    #[cfg(test)]
    stops: "dropdb app; mysqladmin -u root drop app; pg_restore --clean -d app a.dump; mongorestore --drop; \
        pnpm prisma migrate reset; npx prisma db push --accept-data-loss; drizzle-kit push --force; \
        bundle exec rails db:drop db:create; python manage.py flush --noinput; \
        ./manage.py migrate shop zero; alembic downgrade base; flask db downgrade base; \
        php artisan migrate:fresh --seed; php bin/console doctrine:database:drop --force; \
        bin/console doctrine:fixtures:load; mix ecto.reset; npx sequelize-cli db:drop; \
        typeorm schema:drop; knex migrate:rollback --all; dotnet ef database drop -f; \
        dotnet ef database update 0; flyway clean; ./mvnw flyway:clean; diesel database reset; \
        cargo sqlx database drop; migrate -path m -database u drop; atlas schema clean; \
        supabase db reset; supabase stop --no-backup; heroku pg:reset DATABASE; turso db destroy a; \
        firebase firestore:delete --all-collections; kafka-topics.sh --delete --topic a; \
        rabbitmqctl reset; etcdctl del '' --prefix; influx bucket delete -n a; npm run db:reset; \
        influx delete --bucket a; consul kv delete -recurse a; cbt deletetable a; drush sql:drop; \
        wp site empty; dotnet-ef database drop; pnpm --filter db prisma migrate reset; \
        yarn workspace api prisma migrate reset; python -u manage.py flush",
    #[cfg(test)]
    spares: "createdb app; prisma migrate dev --name reset; prisma db push; rails db:migrate; \
        RAILS_ENV=test rails db:reset; python manage.py migrate; alembic downgrade -1; \
        php artisan migrate; pg_restore -l a.dump; mvn clean; npm run db:migrate; supabase db push",
};

pub const STORAGE: Table = Table {
    decision: Decision::Ask,
    harm: "it deletes files or backups in remote storage, where no snapshot reaches",
    safer: "Do a dry run first, or copy without deleting.",
    rules: &[
        ("aws", "s3 rm|rb"),
        ("aws", "s3 sync * s3://* --delete"),
        ("gsutil s3cmd mc azcopy bq", "rm|rb|del|remove"),
        ("gsutil", "rsync -d !-n"),
        ("gcloud", "storage rm"),
        ("gcloud", "storage rsync --delete-unmatched-destination-objects"),
        ("rclone", "purge|delete|deletefile|sync !-n"),
        ("rsync", "* ** *:* --del* !-n"),
        ("restic borg", "forget|prune|delete !-n"),
        ("hdfs hadoop", "dfs|fs -rm|-rmr"),
        ("vault", "** destroy|disable|delete"),
    ],
    #[cfg(test)]
    stops: "aws --profile p s3 rb s3://a --force; aws s3 sync . s3://a --delete; gsutil -m rm -r gs://a; \
        gsutil rsync -d a gs://b; gcloud storage rm -r gs://a; \
        gcloud storage rsync a gs://b --delete-unmatched-destination-objects; rclone purge r:a; \
        rsync -az --delete a/ host:/srv/a; restic forget --prune; hdfs dfs -rm -r /a; \
        vault secrets disable kv",
    #[cfg(test)]
    spares: "aws s3 ls; aws s3 sync dist s3://a; aws s3 cp rm s3://a; gsutil cp a gs://b; rclone copy a r:b; \
        rsync -az a/ host:/srv/a; rsync -an --delete a/ host:/a; rsync -a --delete host:/a/ dist/",
};

pub const PUBLISHED: Table = Table {
    decision: Decision::Ask,
    harm: "it removes something that others can see or depend on, and that cannot be undone here",
    safer: "Publish a newer version, or close or archive it instead.",
    rules: &[
        ("npm pnpm yarn vsce", "unpublish"),
        ("cargo gem", "yank !--undo"),
        ("dotnet", "nuget delete"),
        ("pod", "trunk delete"),
        ("gh glab", "repo|release|issue|secret|gist|project|variable|ssh-key delete"),
        ("gh glab", "api ** delete -X|--method"),
        ("gh glab", "api -xdelete|--method=delete"),
        ("gh", "repo sync --force"),
    ],
    #[cfg(test)]
    stops: "npm unpublish a@1 --force; cargo yank --version 1.0.0; dotnet nuget delete A 1; \
        pod trunk delete A 1; gh release delete v1 -y; gh api -X DELETE repos/a/b; \
        gh api repos/a/b --method=DELETE; gh repo sync --force",
    #[cfg(test)]
    spares: "npm uninstall a; cargo yank --undo --version 1.0.0; gh pr merge --delete-branch; \
        gh issue list --search delete; gh api repos/a/b; gh cache delete --all",
};

pub const WORKING_COPIES: Table = Table {
    decision: Decision::Ask,
    harm: "it throws away uncommitted work or history wholesale",
    safer: "Shelve the work, or name the files to discard.",
    rules: &[
        ("hg sl", "strip|purge|clean !-p|--print"),
        ("hg sl", "revert -a|--all"),
        ("hg sl", "update|up|checkout|goto --clean"),
        ("svn", "revert . -R|--recursive"),
        ("svn", "cleanup --remove-unversioned|--remove-ignored"),
        ("bfg", ""),
    ],
    #[cfg(test)]
    stops: "hg purge; hg revert --all; hg update --clean; svn revert -R .; \
        svn cleanup --remove-unversioned; bfg --delete-files a",
    #[cfg(test)]
    spares: "hg revert a.c; hg update tip; svn revert a.c; svn cleanup",
};
